"""The look: colours, fonts, icons, cards and the style sheet."""
