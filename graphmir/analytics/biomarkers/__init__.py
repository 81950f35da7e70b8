"""Tell tumours from normals by a few molecules or pairs (Pian et al. 2018, Fig. 7)."""
