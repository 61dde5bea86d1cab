FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir /source && rm -rf /source && useradd --create-home --uid 1000 lab

USER lab
WORKDIR /home/lab
EXPOSE 8501
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health', timeout=5)"]
CMD ["linreg-lab", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
