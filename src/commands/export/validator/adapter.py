
# Gives the validator in SOURCE the judge's exit codes.
import sys
import traceback

code: object = 0
sys.argv[1:] = []
try:
    exec(compile(SOURCE, "validator", "exec"), {"__name__": "__main__", "__file__": __file__})
except SystemExit as ending:
    code = ending.code
except Exception:
    traceback.print_exc()
    code = 1
if isinstance(code, str):
    print(code, file=sys.stderr)
sys.exit(VALID if code in (None, 0, 42) else INVALID)
