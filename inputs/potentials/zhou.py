"""Writes CuNi.eam.alloy from the functions and constants of Zhou, Johnson and Wadley,
Phys. Rev. B 69, 144113 (2004). Run it as: python3 zhou.py > CuNi.eam.alloy"""

import math
from collections.abc import Callable
from dataclasses import dataclass

POINTS = 601
CUTOFF = 5.7
MOST_DENSITY = 60.0


@dataclass
class Element:
    header: str
    r_e: float
    f_e: float
    rho_e: float
    rho_s: float
    alpha: float
    beta: float
    a: float
    b: float
    kappa: float
    lam: float
    f_low: tuple[float, ...]
    f_middle: tuple[float, ...]
    eta: float
    f_high: float

    def decay(self, r: float, rate: float, onset: float) -> float:
        x = r / self.r_e
        return math.exp(-rate * (x - 1)) / (1 + (x - onset) ** 20)

    def density(self, r: float) -> float:
        return self.f_e * self.decay(r, self.beta, self.lam)

    def pair(self, r: float) -> float:
        repulsion = self.a * self.decay(r, self.alpha, self.kappa)
        return repulsion - self.b * self.decay(r, self.beta, self.lam)

    def embedding(self, rho: float) -> float:
        if rho >= 1.15 * self.rho_e:
            power = math.pow(rho / self.rho_s, self.eta)
            return self.f_high * (1 - math.log(power)) * power
        low = rho < 0.85 * self.rho_e
        x = rho / (self.rho_e * (0.85 if low else 1)) - 1
        return sum(f * x**i for i, f in enumerate(self.f_low if low else self.f_middle))


# fmt: off
COPPER = Element(
    "29 63.546 3.615 fcc", 2.556162, 1.554485, 21.175871, 21.175395, 8.127620, 4.334731,
    0.396620, 0.548085, 0.308782, 0.756515, (-2.170269, -0.263788, 1.088878, -0.817603),
    (-2.19, 0, 0.561830, -2.100595), 0.310490, -2.186568,
)
NICKEL = Element(
    "28 58.6934 3.52 fcc", 2.488746, 2.007018, 27.562015, 27.930410, 8.383453, 4.471175,
    0.429046, 0.633531, 0.443599, 0.820658, (-2.693513, -0.076445, 0.241442, -2.375626),
    (-2.70, 0, 0.265390, -0.152856), 0.469000, -2.699486,
)
# fmt: on


def print_table(function: Callable[[float], float], end: float) -> None:
    values = [f"{function(end * i / (POINTS - 1)):.9g}" for i in range(POINTS)]
    for first in range(0, POINTS, 10):
        print(*values[first : first + 10])


def print_pair(a: Element, b: Element) -> None:
    def product(r: float) -> float:
        ratio = b.density(r) / a.density(r)
        return r * (ratio * a.pair(r) + b.pair(r) / ratio) / 2

    print_table(product, CUTOFF)


print("UNITS: metal COMMENT: Copper and nickel, as zhou.py tabulates them")
print("Zhou, Johnson and Wadley, Phys. Rev. B 69, 144113 (2004)\n\n2 Cu Ni")
print(POINTS, f"{MOST_DENSITY / (POINTS - 1):g}", POINTS, f"{CUTOFF / (POINTS - 1):g}", CUTOFF)
for element in COPPER, NICKEL:
    print(element.header)
    print_table(element.embedding, MOST_DENSITY)
    print_table(element.density, CUTOFF)
for pair in (COPPER, COPPER), (NICKEL, COPPER), (NICKEL, NICKEL):
    print_pair(*pair)
