"""The solvers and the model of support vector machines."""
