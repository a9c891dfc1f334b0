"""Figures as pictures that stand alone: PNG, SVG and PDF, and the study sheet."""
