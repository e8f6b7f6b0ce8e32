"""Makes templates/assets/fonts/math.woff2 from STIX Two Math. It needs fonttools and brotli.

python tests/subset_font.py STIXTwoMath-Regular.otf
"""

import sys

from fontTools import subset
from fontTools.ttLib import TTFont

# Latin, Greek, accents, operators, arrows, brackets, and the alphabets of \mathbf, \mathbb and so on.
RANGES = """20-7e a0-ff 131 237 2c6-2dc 300-30c 332 338 391-3f5 2010-2064 20d0-20ef 2100-214f
2190-21aa 21bc-21d5 21dd 2200-22ff 2308-230b 2322-2323 23b0-23b5 23dc-23df 25a0-25a1 25b3 25bd 25ca-25cb
2605 2660-266f 2713 27c2 27e6-27ff 2a00-2a06 2a2f 2a7d-2a7e 2aaf-2ab0 2aeb
1d400-1d4cf 1d504-1d56b 1d5a0-1d5d3 1d670-1d755 1d7ce-1d7e1"""

font = TTFont(sys.argv[1])
cutter = subset.Subsetter(subset.Options(hinting=False))
cutter.populate(unicodes=subset.parse_unicodes(RANGES))
cutter.subset(font)
font.flavor = "woff2"
font.save("templates/assets/fonts/math.woff2")
