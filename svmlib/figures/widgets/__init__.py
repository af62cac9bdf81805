"""Figures to play with in Jupyter. A reader with no kernel sees a still picture.

Python does the mathematics and writes each scene as SVG. `toy.js` only shows the scene,
and reports what the pointer and the controls do.
"""
