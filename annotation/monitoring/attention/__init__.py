"""What waits for a person in their campaigns, found without a query for each campaign."""
