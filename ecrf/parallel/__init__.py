"""Runs tasks in threads, processes or on Dask, in order and past crashes. It knows nothing of what the tasks do.

Start at `runner.TaskRunner`, which is all that callers use. `worker` is the other end of a task, `pool` the processes
behind `-j`, `dask` what is particular to a cluster, and `transfer` carries files to workers that cannot open them.
"""
