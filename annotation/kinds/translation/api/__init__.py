from annotation.api.kind_routes import Api
from annotation.kinds.translation.api import (
    completion,
    setup,
    statistics,
    task_shapes,
    translations,
)

API = Api(
    routes=[
        setup.routes,
        setup.document_routes,
        translations.routes,
        statistics.routes,
        completion.routes,
    ],
    fields={
        "ShownTask": task_shapes.ShownChat,
        "DraftState": task_shapes.Boxes,
        "Submission": task_shapes.Translated,
        "ProgressShape": setup.Progress,
    },
    progress=setup.progress,
)
