"""The sample data sets, and who made them."""

from pathlib import Path
from typing import NamedTuple


class Sample(NamedTuple):
    name: str
    about: str
    credit: str
    suffix: str = ".arff"

    @property
    def path(self) -> Path:
        return Path(__file__).with_name(f"{self.name}{self.suffix}")


_UCI = "; UCI Machine Learning Repository"
_BOOK = "Quilici-Gonzalez and Zampirolli (2014)"
_VISION = "Vision Group, University of Massachusetts" + _UCI

SAMPLES = {
    sample.name: sample
    for sample in (
        Sample("iris", "Three species of iris, by four measures", "R. A. Fisher" + _UCI),
        Sample("iris.2D", "The same flowers, by their petals alone", "R. A. Fisher" + _UCI),
        Sample("weather.nominal", "Fourteen days: play or not?", "J. R. Quinlan"),
        Sample("weather.numeric", "The same days, with numbers", "J. R. Quinlan"),
        Sample("tempo", "The weather table in Portuguese", f"J. R. Quinlan (1986), as given by {_BOOK}"),
        Sample("tempo-teste", "Four more days, to be labelled", f"J. R. Quinlan (1986), as given by {_BOOK}"),
        Sample("cestas", "Five baskets; absent items are missing", _BOOK),
        Sample("cestas-yn", "The same baskets, as y and n", _BOOK),
        Sample("contact-lenses", "Which lenses to prescribe", "J. Cendrowska" + _UCI),
        Sample("labor", "Labour contracts, with many gaps", "Labour Canada, S. Matwin" + _UCI),
        Sample("vote", "Votes in the US Congress of 1984", "Congressional Quarterly, J. Schlimmer" + _UCI),
        Sample("glass", "Types of glass, by their chemistry", "B. German" + _UCI),
        Sample(
            "diabetes",
            "Onset of diabetes",
            "US National Institute of Diabetes and Digestive and Kidney Diseases" + _UCI,
        ),
        Sample("ionosphere", "Good and bad radar returns", "V. Sigillito, Johns Hopkins University" + _UCI),
        Sample("soybean", "Nineteen diseases of soybean", "R. S. Michalski and R. L. Chilausky" + _UCI),
        Sample("credit-g", "Good and bad credit risks", "H. Hofmann" + _UCI),
        Sample(
            "breast-cancer",
            "Recurrence of breast cancer",
            "M. Zwitter and M. Soklic, Institute of Oncology, Ljubljana" + _UCI,
        ),
        Sample("segment-challenge", "Patches of outdoor photographs", _VISION),
        Sample("segment-test", "More patches, for testing", _VISION),
        Sample(
            "titanic",
            "Passengers, as a spreadsheet comes: with IDs, names and blanks",
            "T. Cason and F. Harrell, from Encyclopedia Titanica",
            ".csv",
        ),
        Sample(
            "penguins",
            "Three species of penguin, with blanks",
            "K. Gorman and Palmer Station LTER; A. Horst and A. Hill (CC0)",
            ".csv",
        ),
        Sample("cpu", "Processor speed, a numeric class", "P. Ein-Dor and J. Feldmesser" + _UCI),
        Sample(
            "yeast-cell-cycle",
            "800 genes over time, by phase",
            "Measured by Cho et al. (1998); selected and labelled by Spellman et al. (1998); "
            "figures from the R package kohonen",
        ),
    )
}
