"""Student's t and Fisher's F distributions, for commands that are over before scipy would have loaded."""

import math

# With more degrees of freedom than this, t is normal to seven digits.
NORMAL_FREEDOM = 1e8
TINY = 1e-300


def t_p_value(t: float, freedom: float) -> float:
    """The chance of a t at least this far from 0, on either side. Infinite freedom gives the normal distribution."""
    return math.erfc(abs(t) / math.sqrt(2)) if freedom > NORMAL_FREEDOM else f_p_value(t * t, 1, freedom)


def t_critical(level: float, freedom: float) -> float:
    """How many standard errors a two-sided interval of this level reaches to each side."""
    low, high = 0.0, 2.0
    while t_p_value(high, freedom) > 1 - level:
        high *= 2
    while high - low > 1e-12 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if t_p_value(middle, freedom) > 1 - level else (low, middle)
    return high


def f_p_value(f: float, numerator: float, denominator: float) -> float:
    """The chance of an F at least this large, given its two degrees of freedom."""
    if math.isnan(f):
        return math.nan
    return _incomplete_beta(denominator / (denominator + numerator * f), denominator / 2, numerator / 2)


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """The regularized incomplete beta function, by its continued fraction and Lentz's (1976) method."""
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - _incomplete_beta(1 - x, b, a)
    fraction, c, d = 1.0, 1.0, 0.0
    for i in range(1, 100_000):
        m = i // 2
        term = (-(a + m) * (a + b + m) if i % 2 else m * (b - m)) * x / ((a + i - 1) * (a + i))
        c, d = (1 + term / c) or TINY, 1 / ((1 + term * d) or TINY)
        fraction *= c * d
        if abs(c * d - 1) < 1e-14:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / (a * fraction)
