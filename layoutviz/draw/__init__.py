"""Pictures: one scene, drawn as SVG or by matplotlib."""
