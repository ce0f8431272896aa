"""From a file to a draft campaign, and the changes that a lead makes to it later."""
