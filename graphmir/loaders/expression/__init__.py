"""Expression files to one shape, `Expression`: matrices, GEO's probes, and the GDC's files of one sample each."""
