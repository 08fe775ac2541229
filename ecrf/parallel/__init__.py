"""Tasks in threads, processes or Dask."""
