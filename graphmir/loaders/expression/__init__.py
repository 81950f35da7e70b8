"""Expression files to one shape, `Expression`: matrices, GEO's probes and the GDC's per-sample files."""
