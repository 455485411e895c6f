//! The API's description: the handlers' own entries, with what they all share.

use berth_model::PoolSpec;
use berth_model::api::{Pool, Problem};
use utoipa::PartialSchema;
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};
use utoipa::openapi::{
    ArrayBuilder, ContentBuilder, Info, OpenApi, Ref, RefOr, ResponseBuilder, Schema, SecurityRequirement,
};

use crate::{problem, routes};

/// As one object, since the `allOf` that is derived would have a pool's file refuse its status.
fn pool_schema() -> Option<RefOr<Schema>> {
    let (RefOr::T(Schema::AllOf(parts)), RefOr::T(Schema::Object(mut whole))) = (Pool::schema(), PoolSpec::schema())
    else {
        return None;
    };
    for part in parts.items {
        if let RefOr::T(Schema::Object(own)) = part {
            whole.properties.extend(own.properties);
        }
    }
    whole.additional_properties = None;
    Some(whole.into())
}

pub fn document() -> OpenApi {
    let mut api = routes::all().into_openapi();
    api.info = Info::new("Berth", env!("CARGO_PKG_VERSION"));
    api.security = Some(vec![SecurityRequirement::new("token", [""; 0])]);
    let components = api.components.get_or_insert_default();
    components
        .add_security_scheme("token", SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).build()));
    components.schemas.insert("Problem".to_owned(), Problem::schema());
    components.schemas.extend(pool_schema().map(|schema| ("Pool".to_owned(), schema)));
    // A page has its own copy of its item's schema.
    if let Some(RefOr::T(Schema::Object(page))) = components.schemas.get_mut("Page_Pool") {
        let items = ArrayBuilder::new().items(Ref::from_schema_name("Pool")).description(Some("The pools."));
        page.properties.insert("items".to_owned(), items.into());
    }
    // The router marks a parameter that may hold slashes; OpenAPI has no such mark.
    api.paths.paths =
        std::mem::take(&mut api.paths.paths).into_iter().map(|(path, it)| (path.replace("{*", "{"), it)).collect();
    for item in api.paths.paths.values_mut() {
        for operation in
            [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete].into_iter().flatten()
        {
            let content = ContentBuilder::new().schema(Some(Ref::from_schema_name("Problem"))).build();
            let response = ResponseBuilder::new()
                .description("What is wrong, and the fix.")
                .content(problem::CONTENT_TYPE, content);
            operation.responses.responses.insert("default".to_owned(), response.build().into());
        }
    }
    api
}

#[cfg(test)]
mod tests {
    /// A change to the API shows in review as a change to this file.
    #[test]
    fn the_description_is_as_recorded() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/openapi.json");
        let current = super::document().to_pretty_json().unwrap() + "\n";
        if std::env::var_os("BERTH_RECORD").is_some() {
            std::fs::write(path, &current).unwrap();
        }
        let is_same = std::fs::read_to_string(path).unwrap() == current;
        assert!(
            is_same,
            "the API has changed; run this test with BERTH_RECORD=1, and see that the diff breaks no program"
        );
    }
}
