use std::f64::consts::{FRAC_PI_2, PI};

use engine_base::prelude::*;
use engine_base::space::RotationOrder;
use engine_testing::assert_near;
use glam::{DQuat, DVec3};

#[test]
fn a_quarter_turn_about_y_takes_z_to_x() {
    assert_near(RotationOrder::default().rotation(DVec3::Y * FRAC_PI_2) * DVec3::Z, [1.0, 0.0, 0.0]);
}

#[test]
fn each_order_turns_about_its_axes_first_to_last() {
    let angles = DVec3::new(0.3, -0.7, 1.1);
    for name in ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"] {
        let order = RotationOrder::from_name(name).unwrap();
        let turn = |point, axis: usize| DQuat::from_axis_angle(DVec3::AXES[axis], angles[axis]) * point;
        let expected = name.bytes().map(|letter| usize::from(letter - b'x')).fold(DVec3::new(1.0, 2.0, 3.0), turn);
        assert_near(order.rotation(angles) * DVec3::new(1.0, 2.0, 3.0), expected.to_array());
        for axis in DVec3::AXES {
            let wanted = DQuat::from_axis_angle(axis, 0.4) * order.rotation(angles);
            assert!(
                order.rotation(order.turned(angles, axis, 0.4)).angle_between(wanted) < 1e-6,
                "{name} about {axis}"
            );
        }
    }
}

#[test]
fn a_turn_about_y_changes_one_angle_and_does_not_wrap() {
    assert_eq!(
        RotationOrder::default().turned(DVec3::new(0.3, PI, 0.2), DVec3::Y, 0.5),
        DVec3::new(0.3, PI + 0.5, 0.2)
    );
}
