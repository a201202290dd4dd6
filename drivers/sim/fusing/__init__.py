"""What a batch does once it is wide or has run for long. Results and findings are those of the steps one by one.

meanings.py   what the compiler tells of its steps
walk.py       follows the steps from one place as the machine would, and writes a formula of them
stretches.py  runs such formulas in the place of the steps
narrowing.py  packs the lanes that are left in a loop
"""
