import os

import django

# The benchmarks talk to a server of their own. This is only so that they can write a campaign out as a file.
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
