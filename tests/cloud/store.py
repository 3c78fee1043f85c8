"""A bucket in MinIO, as another client sees it."""

from typing import Any

from cloud.servers import client


def send_at_once(request: Any, **_: Any) -> None:
    """botocore waits a minute for a second answer if it has asked leave to send no bytes."""
    request.headers.pop("Expect", None)


class Store:
    def __init__(self, url: str, name: str) -> None:
        self.client = client("s3", url)
        self.client.meta.events.register("before-send.s3.PutObject", send_at_once)
        self.name = name
        self.client.create_bucket(Bucket=name)

    def keys(self, prefix: str = "") -> list[str]:
        lister = self.client.get_paginator("list_objects_v2")
        pages = lister.paginate(Bucket=self.name, Prefix=prefix)
        return [item["Key"] for page in pages for item in page.get("Contents", [])]

    def get(self, key: str) -> bytes:
        return bytes(self.client.get_object(Bucket=self.name, Key=key)["Body"].read())

    def put(self, key: str, content: bytes) -> None:
        self.client.put_object(Bucket=self.name, Key=key, Body=content)

    def delete(self, key: str) -> None:
        self.client.delete_object(Bucket=self.name, Key=key)

    def unfinished_uploads(self) -> int:
        return len(self.client.list_multipart_uploads(Bucket=self.name).get("Uploads", []))

    def send_events(self) -> None:
        queue = {"QueueArn": "arn:minio:sqs::RP:webhook", "Events": ["s3:ObjectCreated:*"]}
        self.client.put_bucket_notification_configuration(
            Bucket=self.name, NotificationConfiguration={"QueueConfigurations": [queue]}
        )
