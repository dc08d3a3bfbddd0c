from treeviz_traces.errors import TreevizError as TreevizError
from treeviz_traces.loading import load as load
from treeviz_traces.node import Node as Node
from treeviz_traces.recorder import Recorder as Recorder
from treeviz_traces.records import Budget as Budget
from treeviz_traces.search import Search as Search
from treeviz_traces.trace import Trace as Trace
from treeviz.app.launching import view as view
