# For zsh plugin managers. `sayso config set sentences true` turns on automatic mode.
if (( $+commands[sayso] )); then eval "$(command sayso init zsh)"; fi
