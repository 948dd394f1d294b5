"""The coefficients of a linear or logistic model with their errors, worked out from a result when they are asked for."""
