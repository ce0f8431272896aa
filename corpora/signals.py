from django.dispatch import Signal

# Sent with `corpus` inside the transaction that added chats or their translations, so that the
# work which follows from them is recorded with them or not at all.
chats_stored = Signal()
