"""The look of the sheets that are laid out to be read."""

from termlens.tables.xlsx.contents import HEADING, Style

ACCENT, MUTED, RULE = "#5B43B0", "#5F6368", "#D9D9D9"

PROSE: Style = {"text_wrap": True, "valign": "top"}
TITLE: Style = {**PROSE, "bold": True, "font_size": 16}
SECTION: Style = {**PROSE, "bold": True, "font_size": 13, "font_color": ACCENT}
NOTE: Style = {**PROSE, "font_color": MUTED}
HEAD: Style = {**HEADING, "text_wrap": True}
ROW: Style = {**PROSE, "bottom": True, "bottom_color": RULE}
