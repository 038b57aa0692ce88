"""`perenos experiment`: a TOML file of studies, settings and seeds in, tables and plots out."""
