from django.dispatch import Signal

# Sent with `corpus` and `sets`, inside the transaction that saved the candidates and under the
# corpus's lock. It lets campaigns make their tasks in that same commit, without this app
# importing theirs.
sets_ready = Signal()
