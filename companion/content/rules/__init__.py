"""The built-in algorithms. Each file `x.py` defines rules, and the files `x_*.py` hold what is known about them."""
