"""The advice service, with no transport. docs/advice.md describes its topics and messages."""

from .queries import knowledge_of, query_of
from .service import AdviceService

__all__ = ["AdviceService", "knowledge_of", "query_of"]
