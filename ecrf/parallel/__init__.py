"""Runs tasks in threads, processes or on Dask, in order and past crashes. It knows nothing of what the tasks do.

Start at `runner.TaskRunner`, which is all that callers use. `connection` and `worker` are the two ends of a task.
`pool` has the processes behind `-j`, `dask` what is particular to a cluster, and `transfer` carries files to workers.
`warnings` collects those of one thread.
"""
