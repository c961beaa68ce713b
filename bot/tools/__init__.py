"""The tools that agents call, as LangChain tools that return evidence."""
