"""Creating a campaign, and changing its settings, documents, guidelines and state."""
