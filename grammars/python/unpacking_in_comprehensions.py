merged = {**row for row in rows}
flat = [*row for row in rows]
import os  # gives: os static
