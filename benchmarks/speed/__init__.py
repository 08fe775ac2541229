"""Jobs that measure speed against peers, and growth with the size of the input.

Start at timing.py, which has the timers and the result tables. inputs.py supplies a corpus where the data folder has
one, and generated data otherwise.
"""
