# The report, in a real browser.

cuesim_add_program(report.pages pages.c)
target_include_directories(report.pages PRIVATE ${PROJECT_SOURCE_DIR}/c-tests)
cuesim_add_script_test(report.in_chromium report/reader.py $<TARGET_FILE:report.pages>)
set_tests_properties(report.in_chromium PROPERTIES TIMEOUT 300)
