"""A picture of the map, which messengers and social sites show beside a link."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from analysis.publish.report.html import page_file
from analysis.publish.report.parts import Content

SIZE = (1200, 630)  # as Open Graph's readers expect
OVERSAMPLING = 2  # Pillow draws without antialiasing
MARGIN = 45
MOST_NAMES = 16
_LIGHT_COLOUR = re.compile(r"--([\w-]+): light-dark\((#\w{6})")


def draw_preview(content: Content) -> Image.Image:
    """The dots, and the names of the largest regions. Without a map it is blank."""
    colours = dict(_LIGHT_COLOUR.findall(page_file("base.css")))
    palette = [colour for name, colour in colours.items() if name.startswith("colour-")]
    image = Image.new("RGB", (SIZE[0] * OVERSAMPLING, SIZE[1] * OVERSAMPLING), colours["paper"])
    draw = ImageDraw.Draw(image)
    regions = sorted(_regions(content), key=lambda region: -len(region[1]))
    population = sum(len(points) for _, points in regions)
    radius = OVERSAMPLING * np.clip(170 / np.sqrt(population + 1), 0.8, 7)
    for number, (_, points) in enumerate(regions):
        for box in np.hstack((points - radius, points + radius)).tolist():
            draw.ellipse(box, fill=palette[number % len(palette)])

    written: list[Any] = []
    font = ImageFont.load_default(30 * OVERSAMPLING)
    for name, points in regions[:MOST_NAMES]:
        at = tuple(np.median(points, axis=0))
        left, top, right, bottom = draw.textbbox(at, name, font, "mm", stroke_width=8)
        if not any(a < right and left < c and b < bottom and top < d for a, b, c, d in written):
            written.append((left, top, right, bottom))
            halo = {"stroke_width": 8, "stroke_fill": colours["paper"]}
            draw.text(at, name, colours["ink"], font, "mm", **halo)
    return image.reduce(OVERSAMPLING)


def _regions(content: Content) -> Iterator[tuple[str, NDArray[np.float64]]]:
    """Each broad cluster's name, and its artists' pixels with shape (artists, 2)."""
    clusters, artists = content.summary["clusters"], content.parts["artists"]
    if not clusters:
        return
    points = np.array([artists["x"], artists["y"]]).T
    placed = ~np.isnan(points[:, 0])
    if not placed.any():
        return
    points = points[placed] - points[placed].min(axis=0)
    points *= (np.array(SIZE) - 2 * MARGIN) / np.maximum(points.max(axis=0), 1e-9)
    tops = np.array([n if c["parent"] is None else c["parent"] for n, c in enumerate(clusters)])
    top_of_point = tops[artists["cluster"][placed]]
    for top in np.unique(top_of_point):
        yield clusters[top]["label"], (points[top_of_point == top] + MARGIN) * OVERSAMPLING
