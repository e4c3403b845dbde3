# For zsh plugin managers. `sayso config set sentences true` turns on automatic mode.
if command -v sayso > /dev/null; then eval "$(command sayso init zsh)"; fi
