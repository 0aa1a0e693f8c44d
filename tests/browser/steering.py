"""A user's hands on the viewer, in a notebook or on the site."""

from playwright.sync_api import expect


def slider(viewer, label):
    return viewer.get_by_role("slider", name=label)


def number(viewer, label):
    return viewer.get_by_role("spinbutton", name=label)


def answered(viewer):
    expect(viewer).to_have_attribute("aria-busy", "false")


def make_moves(viewer, moves):
    """Type, pick or press each (control, value), as `Viewer.controls` would set it."""
    for name, value in moves:
        control = viewer.locator(f'[data-control="{name}"]:not([type=range])')
        kind = control.first.evaluate("control => control.type")
        if kind == "text":
            control.fill(str(value))
            control.press("Enter")
        elif kind == "select-one":
            control.select_option(str(value))
        elif kind == "checkbox":
            control.last.set_checked(value)
        else:
            (control if value is True else control.filter(has_text=value)).click()
        answered(viewer)
