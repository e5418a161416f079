//! Pins the JSON inside columns, as 0.1.0 wrote it. The databases in `tests/stored` hold only the
//! usual cases, and a renamed field that has a default would be dropped without an error.

use serde::{Serialize, de::DeserializeOwned};
use turnpike_protocol::Json;

use super::tables::notices::Notice;
use crate::model::{Address, OpenTurn};

#[track_caller]
fn is_kept_whole<T: Serialize + DeserializeOwned>(stored: &str) {
    assert_eq!(Json::of(&Json::parse::<T>(stored).unwrap()).text(), stored);
}

#[test]
fn an_open_turn_keeps_every_field() {
    is_kept_whole::<OpenTurn>(concat!(
        r#"{"pending":[{"submission":{"seat":0,"by":"player","orders":{"a":1}},"ready":false,"hello_us":5},"#,
        r#"{"submission":{"seat":1,"by":"player","resign":true},"ready":true}],"#,
        r#""not_before_ms":1,"deadline_ms":null,"reprieve_ms":2,"misses":{"2":3}}"#
    ));
}

#[test]
fn every_kind_of_notice_keeps_its_name() {
    is_kept_whole::<Notice>(r#"{"overruled":"00000000-0000-0000-0000-000000000001"}"#);
    is_kept_whole::<Notice>(r#"{"revoked":"00000000-0000-0000-0000-000000000001"}"#);
    is_kept_whole::<Notice>(r#"{"drain":{"server":"one","is_on":true}}"#);
}

#[test]
fn an_address_is_a_plain_string() {
    is_kept_whole::<Address>(r#""192.0.2.1""#);
}
