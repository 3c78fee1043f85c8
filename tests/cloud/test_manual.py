"""The way from an empty bucket to a result, as docs/cloud.md gives it."""

from pathlib import Path

from cloud.lambda_host import LambdaHost
from cloud.projects import counting, local_result
from cloud.store import Store
from harness import scripts_of, shell
from project import files_under


def test_from_an_empty_bucket_to_a_result(host: LambdaHost, store: Store) -> None:
    # The first script makes the bucket with the AWS CLI; here the store has made it.
    _, running, going_on = (
        script.replace("my-bucket", store.name).replace("eu-west-1", "us-east-1")
        for script in scripts_of("cloud"))
    home = counting("a", bucket=f"{store.name}/widefinder", setup=True)
    shell(f"cd {home}; {running}")
    assert files_under(home / "out") == local_result(home)
    assert "0 jobs run" in shell(f"mkdir b; cd b; {going_on}").text
    assert files_under(Path("b/out")) == files_under(home / "out")
