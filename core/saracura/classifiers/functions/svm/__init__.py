"""The solvers and the model of support vector machines.

`weka_smo` solves small problems with Weka's own steps. `dual` solves the rest, and calls `interior_point` when SMO is
slow. `calibration` turns outputs into probabilities (Platt scaling).
"""
