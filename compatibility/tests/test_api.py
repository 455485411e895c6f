"""Plants each kind of break in a small OpenAPI document."""

from __future__ import annotations

import copy
import unittest

from compatibility import api
from compatibility.schemas import Json


def reference(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def body(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


def document() -> Json:
    get = {
        "parameters": [
            {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}},
            {"name": "tail", "in": "query", "required": False, "schema": {"type": "integer", "format": "int64"}},
        ],
        "responses": {"200": body(reference("Task"))},
    }
    post = {"requestBody": body(reference("Spec")), "responses": {"201": body(reference("Task"))}}
    task = {
        "id": {"type": "integer", "format": "int32"},
        "state": {"type": "string", "enum": ["Queued", "Running"]},
        "note": {"type": ["string", "null"]},
        "children": {"type": "array", "items": reference("Task")},
    }
    spec = {
        "run": {"oneOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]},
        "cpu": {"type": "number", "minimum": 0},
        "order": {"type": "string", "enum": ["fifo", "fair"]},
        "image": {"type": ["string", "null"]},
        "env": {"type": "object", "additionalProperties": {"type": ["string", "integer"]}},
    }
    return {
        "paths": {"/tasks": {"post": post}, "/tasks/{id}": {"get": get}},
        "components": {
            "schemas": {
                "Task": {"type": "object", "required": ["id", "state"], "properties": task},
                "Spec": {"type": "object", "required": ["run"], "properties": spec},
            }
        },
    }


class ApiTest(unittest.TestCase):
    def setUp(self) -> None:
        self.old = document()
        self.new = document()
        self.get = self.new["paths"]["/tasks/{id}"]["get"]
        self.post = self.new["paths"]["/tasks"]["post"]
        self.schemas = self.new["components"]["schemas"]
        self.task = self.schemas["Task"]["properties"]
        self.spec = self.schemas["Spec"]["properties"]

    def expect(self, *breaks: str) -> None:
        self.assertEqual(api.breaks(self.old, self.new), list(breaks))

    def test_removed_route(self) -> None:
        del self.new["paths"]["/tasks"]
        self.expect("/tasks: the route was removed")

    def test_removed_method(self) -> None:
        self.new["paths"]["/tasks"] = {"put": self.post}
        self.expect("POST /tasks: the method was removed")

    def test_removed_parameter(self) -> None:
        self.get["parameters"].pop()
        self.expect("GET /tasks/{id}, query parameter tail: the parameter was removed")

    def test_parameter_made_required(self) -> None:
        self.get["parameters"][1]["required"] = True
        self.expect("GET /tasks/{id}, query parameter tail: the parameter is now required")

    def test_new_required_parameter(self) -> None:
        self.post["parameters"] = [{"name": "pool", "in": "query", "required": True, "schema": {}}]
        self.expect("POST /tasks, query parameter pool: the parameter is now required")

    def test_narrowed_parameter(self) -> None:
        self.get["parameters"][1]["schema"]["format"] = "int32"
        self.expect("GET /tasks/{id}, query parameter tail: the type was narrowed by format int32")

    def test_body_made_required(self) -> None:
        self.post["requestBody"]["required"] = True
        self.expect("POST /tasks: a request body is now required")

    def test_changed_status(self) -> None:
        self.post["responses"]["200"] = self.post["responses"].pop("201")
        self.expect("POST /tasks: the response 201 was removed")

    def test_removed_content_type(self) -> None:
        self.get["responses"]["200"] = {}
        self.expect("GET /tasks/{id}, response 200: the content type application/json was removed")

    def test_removed_response_field(self) -> None:
        del self.task["note"]
        self.expect("Task.note: the response field was removed")

    def test_response_field_that_may_be_absent(self) -> None:
        self.schemas["Task"]["required"].remove("state")
        self.expect("Task.state: the response field may now be absent")

    def test_response_field_that_may_be_null(self) -> None:
        self.task["id"]["type"] = ["integer", "null"]
        self.expect("Task.id: a response may now hold null")

    def test_response_field_in_another_format(self) -> None:
        self.task["id"]["format"] = "int64"
        self.expect("Task.id: the format in a response is no longer int32")

    def test_another_kind_of_response(self) -> None:
        self.get["responses"]["200"] = body({"oneOf": [reference("Task"), {"type": "object"}]})
        self.expect("GET /tasks/{id}, response 200: a response may now hold another kind of object")

    def test_removed_request_field(self) -> None:
        del self.spec["cpu"]
        self.expect("Spec.cpu: the request field was removed")

    def test_request_field_made_required(self) -> None:
        self.schemas["Spec"]["required"].append("cpu")
        self.expect("Spec.cpu: the request field is now required")

    def test_new_required_request_field_in_a_flattened_part(self) -> None:
        part = {"type": "object", "required": ["team"], "properties": {"team": {"type": "string"}}}
        self.post["requestBody"] = body({"allOf": [reference("Spec"), part]})
        self.expect("Spec.team: the request field is now required")

    def test_removed_enum_values(self) -> None:
        self.spec["order"]["enum"].remove("fair")
        self.task["state"]["enum"].remove("Queued")
        self.expect("Spec.order: the enum value 'fair' was removed", "Task.state: the enum value 'Queued' was removed")

    def test_number_narrowed_to_integer(self) -> None:
        self.spec["cpu"]["type"] = "integer"
        self.expect("Spec.cpu: the type was narrowed, and no longer includes number")

    def test_null_no_longer_accepted(self) -> None:
        self.spec["image"]["type"] = "string"
        self.expect("Spec.image: the type was narrowed, and no longer includes null")

    def test_removed_alternative(self) -> None:
        self.spec["run"]["oneOf"].pop()
        self.expect("Spec.run: the type was narrowed, and no longer includes array")

    def test_narrowed_items(self) -> None:
        self.spec["run"]["oneOf"][1]["items"]["enum"] = ["python"]
        self.expect("Spec.run[]: the type was narrowed to a list of values")

    def test_narrowed_map(self) -> None:
        self.spec["env"]["additionalProperties"]["type"] = "string"
        self.expect("Spec.env.*: the type was narrowed, and no longer includes integer")

    def test_other_fields_refused(self) -> None:
        self.schemas["Spec"]["additionalProperties"] = False
        self.expect("Spec: the type was narrowed to its named fields")

    def test_tighter_limits(self) -> None:
        self.spec["cpu"].update(minimum=1, maximum=64)
        self.spec["image"]["pattern"] = "^a"
        self.expect(
            "Spec.cpu: the type was narrowed by maximum 64",
            "Spec.cpu: the type was narrowed by minimum 1",
            "Spec.image: the type was narrowed by pattern ^a",
        )

    def test_additions_are_no_break(self) -> None:
        self.new["paths"]["/pools"] = {"post": self.post}
        self.get["parameters"].append({"name": "rank", "in": "query", "required": False, "schema": {}})
        self.spec["team"] = {"type": "string"}
        self.spec["cpu"] = {"type": ["number", "string"]}
        self.schemas["Spec"]["required"] = []
        self.task["state"]["enum"].append("Paused")
        self.task["note"]["type"] = "string"
        self.schemas["Task"]["required"].append("note")
        self.expect()

    def test_another_spelling_is_no_break(self) -> None:
        self.new["paths"]["/tasks/{task}"] = self.new["paths"].pop("/tasks/{id}")
        self.get["parameters"][0]["name"] = "task"
        self.schemas["Order"] = {"oneOf": [{"type": "string", "const": value} for value in ("fair", "fifo")]}
        self.spec["order"] = reference("Order")
        self.spec["image"] = {"oneOf": [{"type": "null"}, {"type": "string"}]}
        self.expect()

    def test_an_opt_in_is_left_out_only_for_a_release_that_cannot_ask_for_it(self) -> None:
        opt_in = api.OPT_INS[0]
        old_get = self.old["paths"]["/tasks/{id}"]["get"]
        self.old["paths"][opt_in.path] = {"get": old_get}
        new_get = copy.deepcopy(old_get)
        self.new["paths"][opt_in.path] = {"get": new_get}
        del self.old["paths"]["/tasks/{id}"]

        parameter = {"name": opt_in.parameter, "in": "query", "schema": {"type": "boolean"}}
        new_get["parameters"].append(parameter)
        new_get["responses"]["200"] = body(reference(opt_in.union))
        self.schemas[opt_in.union] = {"oneOf": [reference("Task"), reference(opt_in.member)]}
        self.schemas[opt_in.member] = {"type": "object"}
        self.expect()

        old_get["parameters"].append(parameter)
        self.expect(f"GET {opt_in.path}, response 200: a response may now hold another kind of object")
