lazy import json  # gives: json static
lazy from .cart import Cart  # gives: .cart static

lazy = True
import os  # gives: os static
