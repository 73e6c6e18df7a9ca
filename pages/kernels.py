"""The convolution kernel: the sum for two bags, the SVM, its width, and its link to average link."""

from pages.drawing.text import number
from pages.kit.computing.compute import compute
from pages.kit.layout.page import control_row, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.settings.distance_controls import choose_pair
from pages.kit.stage import play
from pages.scenes.kernels.page import DIVISORS, NAMES, PAGE, widths

study, settings = open_page(PAGE)
kernel = settings.kernel
if settings.scene != "width":
    with control_row():
        controls.select("kernel", "Kernel on instances", NAMES, kernel, buttons=True)
        titles = {share: number(width) for share, width in widths(study, compute).items()}
        controls.select_slider(
            "width", "Width σ", titles, settings.share, width=300, disabled=kernel != "rbf"
        )
        controls.select("normalise", "Normalise: divide by", DIVISORS, settings.normalise, buttons=True)
screen = play(PAGE, study, settings)
if settings.scene == "sum":
    with prose("pair"), control_row("pair"):
        choose_pair(study, settings.pair(study))
take_away(study, screen)
