from milcore.ui.page import start_page

scene = start_page("Start", {"": {"data": "concept"}})
