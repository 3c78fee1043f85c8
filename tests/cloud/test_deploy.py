"""deploy and undeploy, as moto sees them."""

import json
from pathlib import Path
from typing import Any

import pytest

from cloud.lambda_host import LambdaHost
from cloud.projects import applications, counting, events, project, sync
from cloud.proxy import Proxy
from cloud.store import Store
from harness import run

TRUST = '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:AssumeRole",'
TRUST += '"Principal":{"Service":"lambda.amazonaws.com"}}]}'


def functions(host: LambdaHost) -> dict[str, Any]:
    """This test's functions, by the part of their name that the pipeline gives."""
    listed = host.clients["lambda"].list_functions()["Functions"]
    return {f["FunctionName"][16:]: f for f in listed if f["FunctionName"] in host.roots}


def roles(host: LambdaHost) -> set[str]:
    return {role["RoleName"] for role in host.clients["iam"].list_roles()["Roles"]}


def notifications(host: LambdaHost, store: Store) -> dict[str, Any]:
    stored = host.clients["s3"].get_bucket_notification_configuration(Bucket=store.name)
    return {key: value for key, value in stored.items() if key != "ResponseMetadata"}


def test_deploy_update_and_undeploy(host: LambdaHost, store: Store) -> None:
    theirs = {"Id": "theirs", "Events": ["s3:ObjectRemoved:*"]}
    others = {
        "QueueConfigurations": [theirs | {"QueueArn": "arn:aws:sqs:us-east-1:123456789012:q"}],
        "LambdaFunctionConfigurations": [
            theirs | {"LambdaFunctionArn": "arn:aws:lambda:us-east-1:123456789012:function:f"}
        ],
    }
    host.clients["s3"].put_bucket_notification_configuration(
        Bucket=store.name, NotificationConfiguration=others
    )
    roles_before = roles(host)
    home = applications("a", bucket=f"{store.name}/p")
    sync(home, "deploy")
    made = functions(host)
    loud = made.pop("loud")
    assert (loud["Runtime"], loud["MemorySize"], loud["Timeout"]) == ("provided.al2023", 512, 60)
    assert [name[:9] for name in made] == ["pick_one-"]
    assert host.may_recurse == set(host.roots)
    assert len(notifications(host, store)["LambdaFunctionConfigurations"]) == 3

    (role,) = roles(host) - roles_before
    policy = host.clients["iam"].get_role_policy(RoleName=role, PolicyName="ripplemake")
    for statement in policy["PolicyDocument"]["Statement"]:
        assert not any("*" in action for action in statement["Action"])
        assert all(store.name in arn or role in arn for arn in statement["Resource"])

    pipeline = json.loads((home / "pipeline.json").read_text())
    pipeline["functions"] = {"loud": pipeline["functions"]["loud"] | {"memory_size": 1024}}
    project("a", pipeline.pop("pipeline")[:1], **pipeline)
    sync(home, "deploy")
    assert {name: f["MemorySize"] for name, f in functions(host).items()} == {"loud": 1024}
    assert len(notifications(host, store)["LambdaFunctionConfigurations"]) == 2

    sync(home, "push")
    sync(home, "undeploy")
    assert functions(host) == {} and roles(host) == roles_before
    assert notifications(host, store) == others
    assert "p/catalog" in store.keys() and store.keys("p/deployments") == []
    assert "nothing" in sync(home, "undeploy").err


def test_a_given_role_is_used_and_kept(host: LambdaHost, store: Store) -> None:
    home = counting("a", bucket=store.name, role=store.name)
    assert "no such role" in sync(home, "deploy", status=1).err
    role = host.clients["iam"].create_role(RoleName=store.name, AssumeRolePolicyDocument=TRUST)
    before = roles(host)
    sync(home, "deploy")
    assert {f["Role"] for f in functions(host).values()} == {role["Role"]["Arn"]}
    name = functions(host)["top"]["FunctionName"]
    host.clients["lambda"].update_function_configuration(FunctionName=name, Description="theirs")
    assert "deploy did not make it" in sync(home, "deploy", status=1).err
    sync(home, "undeploy")
    assert roles(host) == before and list(functions(host)) == ["top"]


def test_dry_run_shows_every_call(host: LambdaHost, store: Store, proxy: Proxy) -> None:
    before = roles(host)
    shown = sync(counting("a", bucket=store.name), "deploy", "--dry-run").text
    actions = [line.split()[0] for line in shown.splitlines()]
    assert actions.count("lambda:CreateFunction") == actions.count("lambda:AddPermission") == 2
    assert {"iam:CreateRole", "iam:PutRolePolicy", "s3:PutBucketNotification"} < set(actions)
    assert proxy.take("PUT", "POST", "DELETE") == [] and roles(host) == before and not host.roots


def test_the_package_brings_every_library(host: LambdaHost, store: Store) -> None:
    sync(applications("a", bucket=store.name), "deploy")
    (root,) = set(host.roots.values())
    programs = [path for path in root.glob("libexec/**/*") if path.is_file()]
    assert {"rp-lambda", "rp-collate", "shout"} < {path.name for path in programs}
    for program in programs:
        listed = run(next(root.glob("lib/ld-*")), "--library-path", root / "lib", "--list", program)
        places = [line.split(" => ")[1] for line in listed.text.splitlines() if " => " in line]
        assert places and all(place.startswith(str(root)) for place in places)


@pytest.mark.parametrize("limit", [{"memory_size": 64}, {"memory_size": 20000}, {"timeout": 901}])
@pytest.mark.parametrize("command", ["deploy", "run"])
def test_limits_are_refused_at_once(
    store: Store, proxy: Proxy, limit: dict[str, Any], command: str
) -> None:
    events(Path("a"), 1)
    home = project("a", [{"file": "top", "identifier": "score"} | limit], bucket=store.name)
    said = sync(home, command, status=2).err
    assert "entry 1" in said and next(iter(limit)) in said
    assert proxy.requests == []
