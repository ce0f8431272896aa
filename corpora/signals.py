from django.dispatch import Signal

# Sent with `corpus` inside the transaction that adds chats or their translations, so that the
# receivers' follow-up jobs commit or roll back with them.
chats_stored = Signal()
