"""A Matplotlib renderer that writes SVG for a page: its text stays text, and its colours follow the theme.

Matplotlib's own SVG fixes both, and ties its parts together with ids. Here a line of output stands alone, so the frames
of a widget can share the lines that they have in common.
"""

from functools import lru_cache
from html import escape
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from companion.show.style import COLOUR_NAMES, DPI

UNITS_A_POINT = 10  # coordinates are whole numbers, which are short. A unit is a third of a pixel on a projector
UNITS_A_PIXEL = UNITS_A_POINT * 72 / DPI
PAPER = "var(--figure-paper,#fff)"
LABEL_GROUPS = {"matplotlib.axis", "legend", "text"}
ANCHORS = {"left": ("start", 0), "center": ("middle", 0.5), "right": ("end", 1)}  # and how far along the text each lies
COMMANDS = {Path.MOVETO: "m", Path.LINETO: "l", Path.CURVE3: "q", Path.CURVE4: "c"}
ROUNDING = 1e-9
FORMULAS = MathTextParser("path")


class NeedsPixels(Exception):
    """The figure holds something that only a bitmap can show, such as an image or hatching."""


class Renderer(RendererBase):
    """Collects lines of SVG: `marks` show the data, and `labels` are the ticks, legends and text over them."""

    def __init__(self) -> None:
        super().__init__()
        self._ruler = RendererAgg(1, 1, DPI)  # measures text just as the layout engine does
        self.start(0, 0)

    def start(self, width: float, height: float) -> None:
        """Begin a figure of this size in pixels."""
        self.marks: list[str] = []
        self.labels: list[str] = []
        self._groups: list[str] = []
        self._size = width, height
        self._to_units = Affine2D().translate(0, -height).scale(UNITS_A_PIXEL, -UNITS_A_PIXEL).frozen()

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._size

    def points_to_pixels(self, points: Any) -> Any:
        return points * DPI / 72

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        return self._ruler.get_text_width_height_descent(s, prop, ismath)

    def open_group(self, s: str, gid: Any = None) -> None:
        self._groups.append(s)

    def close_group(self, s: str) -> None:
        while self._groups.pop() != s:  # Matplotlib leaves open the group of a text that has no place
            pass

    def draw_path(self, gc: Any, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        paint = _paint(gc, rgbFace)
        is_background = paint == f' fill="{PAPER}"' and self._groups[-2:] in (["figure", "patch"], ["axes", "patch"])
        if paint and not is_background:
            simplify = path.should_simplify and rgbFace is None
            placed = path.cleaned(transform, remove_nans=True, simplify=simplify, curves=True)
            if outline := _outline(self._to_units.transform(placed.vertices), placed.codes):
                self._add(gc, [f'<path d="{outline}"{paint}/>'])

    def draw_markers(
        self, gc: Any, marker_path: Path, marker_trans: Transform, path: Path, trans: Transform, rgbFace: Any = None
    ) -> None:
        if not (paint := _paint(gc, rgbFace)):
            return
        places = self._places(trans.transform(path.vertices))
        shape = marker_path.cleaned(marker_trans, curves=True)
        corners = np.asarray(shape.vertices) * [UNITS_A_PIXEL, -UNITS_A_PIXEL]
        if _is_dot(marker_path, marker_trans.get_matrix()):
            radius = f"{np.ptp(corners[:-2, 0]) / 2:.0f}"
            dots = "".join(f'<circle cx="{x}" cy="{y}" r="{radius}"/>' for x, y in filter(None, places))
            self._add(gc, [f"<g{paint}>{dots}</g>"])
        elif outline := _outline(corners, shape.codes):
            copies = "".join(f"M{x} {y}{outline}" for x, y in filter(None, places))
            self._add(gc, [f'<path d="{copies}"{paint}/>'])

    def draw_path_collection(self, gc: Any, *arguments: Any, **options: Any) -> None:
        """Matplotlib's general way is a path for each item, which is too slow and too long for a cloud of dots."""
        master, paths, transforms, offsets, offset_transform, faces, edges, widths, *_ = arguments
        shapes = master.get_matrix() @ np.reshape(transforms, (-1, 3, 3))
        plain = len(paths) == 1 and len(faces) and not (len(edges) and np.any(widths)) and gc.get_hatch() is None
        if not (plain and len(shapes) and _is_dot(paths[0], shapes)):
            super().draw_path_collection(gc, *arguments, **options)
            return
        places = self._places(offset_transform.transform(offsets))
        radii = np.resize(shapes[:, 0, 0] * np.ptp(paths[0].vertices[:, 0]) / 2 * UNITS_A_PIXEL, len(places))
        by_colour: dict[tuple[float, ...], list[str]] = {}
        for place, radius, face in zip(places, radii, np.resize(faces, (len(places), 4)).tolist(), strict=True):
            if place:
                dot = f'<circle cx="{place[0]}" cy="{place[1]}" r="{radius:.0f}"/>'
                by_colour.setdefault((*face[:3], round(face[3], 2)), []).append(dot)
        groups = ([f"<g{_ink('fill', face)}>", *dots, "</g>"] for face, dots in by_colour.items())
        self._add(gc, [line for group in groups for line in group])

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        words = _formula(s, prop.get_size_in_points()) if ismath else escape(s)
        if words is None:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)  # as outlines
            return
        # The page's font has other widths, so hold the text by the point that it is aligned on.
        anchor, along = ANCHORS[mtext.get_horizontalalignment() if mtext and not angle else "center"]
        reach = along * _width(self._ruler, s, prop.copy(), ismath)
        turn = np.radians(angle)
        x, y = self._to_units.transform((x + reach * np.cos(turn), y + reach * np.sin(turn)))
        look = f' font-size="{UNITS_A_POINT * prop.get_size_in_points():.0f}"{_ink("fill", gc.get_rgb())}'
        look += ' font-weight="bold"' * (prop.get_weight() in ("bold", 700))
        look += ' font-style="italic"' * (prop.get_style() != "normal")
        look += f' transform="rotate({-angle:g} {x:.0f} {y:.0f})"' * bool(angle)
        self._add(gc, [f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{look}>{words}</text>'])

    def draw_image(self, *_: Any, **__: Any) -> None:
        raise NeedsPixels

    draw_gouraud_triangles = draw_quad_mesh = draw_image

    def _places(self, pixels: Any) -> list[list[int] | None]:
        """Points in whole units, with None for each that is missing."""
        units = self._to_units.transform(np.ma.filled(pixels, np.nan))
        known = np.isfinite(units).all(axis=1)
        whole = np.where(known[:, None], units, 0).round().astype(int).tolist()
        return [place if is_known else None for place, is_known in zip(whole, known, strict=True)]

    def _add(self, gc: Any, lines: list[str]) -> None:
        if gc.get_hatch() or gc.get_clip_path()[0] is not None:
            raise NeedsPixels
        if (box := gc.get_clip_rectangle()) is not None:  # an inner <svg> cuts off what lies outside it
            (left, bottom), (right, top) = self._to_units.transform(box.get_points()).round().astype(int).tolist()
            width, height = right - left, bottom - top
            place = f'x="{left}" y="{top}" width="{width}" height="{height}" viewBox="{left} {top} {width} {height}"'
            lines = [f"<svg {place}>", *lines, "</svg>"]
        (self.marks if LABEL_GROUPS.isdisjoint(self._groups) else self.labels).extend(lines)


@lru_cache(1000)
def _width(ruler: RendererAgg, text: str, font: FontProperties, is_formula: bool) -> float:
    return ruler.get_text_width_height_descent(text, font, is_formula)[0]


def _is_dot(path: Path, matrices: Any) -> bool:
    """Whether the path is Matplotlib's circle, and these transforms keep it round and in its place."""
    points, circle = np.asarray(path.vertices), np.asarray(Path.unit_circle().vertices)
    if points.shape != circle.shape or abs(points - circle * points.max()).max() > ROUNDING:
        return False
    return bool(abs(matrices[..., :2, :] - matrices[..., :1, :1] * np.eye(2, 3)).max() < ROUNDING)


def _outline(points: Any, codes: Any) -> str:
    """A path's `d`, in steps from point to point, which repeat and so compress well."""
    words, x, y, start, waiting = [], 0, 0, (0, 0), 0
    for code, (to_x, to_y) in zip(codes[:-1].tolist(), points[:-1].round().astype(int).tolist(), strict=True):
        if code == Path.CLOSEPOLY:
            words.append("z")
            x, y = start
            continue
        words.append(f"{' ' if waiting else COMMANDS[code]}{to_x - x} {to_y - y}")
        waiting = (waiting or Path.NUM_VERTICES_FOR_CODE[code]) - 1  # a curve's points all count from its start
        if not waiting:
            x, y = to_x, to_y
        if code == Path.MOVETO:
            start = x, y
    return "".join(words)


def _paint(gc: Any, face: Any) -> str:
    """The attributes that fill and stroke a shape. There are none if it cannot be seen."""
    paint = ""
    if face is not None:
        opacity = gc.get_alpha() if gc.get_forced_alpha() or len(face) == 3 else face[3]
        paint += _ink("fill", (*face[:3], opacity))
    if gc.get_linewidth() and (stroke := _ink("stroke", gc.get_rgb())):
        paint += f'{stroke} stroke-width="{UNITS_A_POINT * gc.get_linewidth():.0f}"'
        if (dashes := gc.get_dashes()[1]) is not None:
            paint += f' stroke-dasharray="{" ".join(f"{UNITS_A_POINT * dash:.0f}" for dash in dashes)}"'
        elif gc.get_capstyle() != "butt":
            paint += f' stroke-linecap="{"round" if gc.get_capstyle() == "round" else "square"}"'
    return paint


@lru_cache(1000)
def _ink(attribute: str, rgba: tuple[float, ...]) -> str:
    """A colour as the theme has it: black is the text's colour, white is the page's, and a grey lies between."""
    red, green, blue, opacity = rgba
    colour = to_hex((red, green, blue))
    if colour in ("#000000", "#ffffff"):
        colour = PAPER if red else "currentColor"
    elif colour in COLOUR_NAMES:
        colour = f"var(--figure-{COLOUR_NAMES[colour]},{colour})"
    elif red == green == blue:
        colour = f"color-mix(in srgb,currentColor {1 - red:.0%},{PAPER})"
    return f' {attribute}="{colour}"' + f' {attribute}-opacity="{opacity:.2g}"' * bool(opacity < 1) if opacity else ""


@lru_cache(1000)
def _formula(text: str, points: float) -> str | None:
    """Text with `$maths$` as runs of letters, or None if it has a bar, an accent or a sign from another font."""
    parsed = FORMULAS.parse(text, 72, FontProperties(size=points))
    runs: list[tuple[tuple[float, float, bool], list[str]]] = []
    for font, size, code, *_, height in parsed.glyphs:
        if font.family_name != "DejaVu Sans" or "\u0300" <= chr(code) <= "\u036f":
            return None
        look = round(height, 1), size, "Oblique" in font.style_name
        if not runs or runs[-1][0] != look:
            runs.append((look, []))
        runs[-1][1].append(chr(code))
    spans, baseline = [], 0.0
    for (height, size, slanted), letters in runs:
        place = f' dy="{UNITS_A_POINT * (baseline - height):.0f}" font-size="{size / points:.0%}"'
        spans.append("<tspan" + place + ' font-style="italic"' * slanted + f">{escape(''.join(letters))}</tspan>")
        baseline = height
    return None if parsed.rects else "".join(spans)
