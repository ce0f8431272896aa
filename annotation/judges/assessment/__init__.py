"""Whether a model judge can replace a campaign's people. See docs/reference/model-judges.md."""
