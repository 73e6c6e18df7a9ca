"""Shapes, panels, plots and sentences that scenes share. Those that most scenes need are named here."""

from pages.drawing.axes import Axes
from pages.drawing.figure import Figure, Frame
from pages.drawing.shapes import BACK, DOTS, HEIGHT, WIDTH, Box, Panel, drawing
from pages.drawing.study import Study

__all__ = ["BACK", "DOTS", "HEIGHT", "WIDTH", "Axes", "Box", "Figure", "Frame", "Panel", "Study", "drawing"]
